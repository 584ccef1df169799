"""Whether a hyperplane separates the classes: floating point proposes, exact arithmetic decides."""
