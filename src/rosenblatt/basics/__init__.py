"""What every layer needs: errors, the user's language, array types and safe writes."""
