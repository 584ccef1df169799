from rosenblatt.basics.language import tr
from rosenblatt.logic.neuron import Neuron
from rosenblatt.logic.truth import all_rows
from rosenblatt.views.blocks import Block, Code, Heading, Paragraph, Picture, Table

WEIGHTS, THRESHOLD = [3, 2, -2], 3
CODE = """\
from rosenblatt import Neuron

walk = Neuron([3, 2, -2], threshold=3)
print(walk.formula())
print(round(Neuron([3, 2, -2], 3, activation="sigmoid")(1, 1, 0), 3))
"""


def blocks() -> list[Block]:
    neuron, X = Neuron(WEIGHTS, THRESHOLD), all_rows(3)
    inputs, sums, steps = X.astype(str).tolist(), X @ WEIGHTS, neuron.predict(X)
    smooth, scores = Neuron(WEIGHTS, THRESHOLD, "sigmoid").predict(X), neuron.scores(X)
    with_ones = Neuron([-THRESHOLD, *WEIGHTS], 0)
    same = sum(with_ones(1, *x) == output for x, output in zip(X, steps, strict=True))
    return [
        Heading(tr("A weighted sum and a threshold")),
        Paragraph(
            tr(
                "A neuron multiplies each input by a weight and adds up the products. If the sum reaches its "
                "threshold, it fires: the output is 1. Otherwise the output is 0."
            )
        ),
        Paragraph(
            tr(
                "Shall we go for a walk? Let x1 be 1 if the sun is out, x2 if a friend can come, and x3 if there "
                "is homework to do. The weights are 3, 2 and -2: homework counts against. The threshold is 3."
            )
        ),
        Table(
            ["x1", "x2", "x3", "3 x1 + 2 x2 - 2 x3", tr("output")],
            [[*x, str(total), str(output)] for x, total, output in zip(inputs, sums, steps, strict=True)],
            0,
        ),
        Paragraph(
            tr(
                "So it needs sun, and then either a friend or no homework. As a formula: {formula}",
                formula=neuron.formula(),
            )
        ),
        Picture("network", neuron),
        Heading(tr("Step and sigmoid")),
        Paragraph(
            tr(
                "Call the sum minus the threshold the score, z. The step function only asks whether z ≥ 0. The "
                "sigmoid, 1 / (1 + exp(-z)), rises smoothly from 0 to 1, so it also tells how close the decision "
                "was. Networks learn by following that slope."
            )
        ),
        Table(
            ["z", tr("step"), "sigmoid"],
            [
                [f"{z:g}", str(a), f"{b:.3f}"]
                for z, a, b in sorted(set(zip(scores, steps, smooth, strict=True)))
            ],
            0,
        ),
        Picture("activations"),
        Heading(tr("The threshold is just another weight")),
        Paragraph(
            tr(
                "Move the threshold to the left side, and it becomes the bias, b = -3. Then add an input x0 that "
                "is always 1, a column of ones in the table, and the bias is simply the weight of x0."
            )
        ),
        Code(
            "        3 x1 + 2 x2 - 2 x3 ≥ 3\n-3    + 3 x1 + 2 x2 - 2 x3 ≥ 0\n-3 x0 + 3 x1 + 2 x2 - 2 x3 ≥ 0"
        ),
        Paragraph(
            tr(
                "The last form gives the same output as the first on {same} of the {rows} rows. A rule that can "
                "learn weights can therefore learn the threshold too. From here on we write the bias first: "
                "(b, w1, w2, ...).",
                same=same,
                rows=len(X),
            )
        ),
    ]
