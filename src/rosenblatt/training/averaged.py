"""The averaged perceptron (Freund and Schapire 1999): predict with the mean of the weights after every row."""

from rosenblatt.basics.arrays import Array
from rosenblatt.compiled.epochs import SEEN
from rosenblatt.training.linear import LinearLearner
from rosenblatt.training.run import Run
from rosenblatt.training.settings import TunedSettings


class AveragedLearner(LinearLearner):
    kind = "averaged"
    Settings = TunedSettings
    averaged = True

    def chosen_weights(self) -> Array:
        mean = self.lag / -max(1, self.clock[SEEN])
        mean += self.weights
        return mean

    def train(self, run: Run) -> None:
        run.planned_epochs = epochs = self.settings.epochs or self.usual_epochs(run.n_rows)
        self.run_epochs(run, epochs)
        self.stop_reason = "cycling" if run.period else "limit"
        # Epochs after a clean one only draw the average toward the last weights, which takes no pass.
        if self.settings.epochs:
            self.clock[SEEN] += (epochs - len(run.losses)) * run.n_rows
            run.losses += [0] * (epochs - len(run.losses))
        elif run.clean:
            while not self.gets_all_right(run) and self.clock[SEEN] < 2**40:
                self.clock[SEEN] *= 2
