import pytest
from PySide6.QtGui import QPainter, QPicture

from outflank.core.play.lab.estimates import Estimate
from outflank.core.report.findings import Bar, Chart
from outflank.gui.features.lab.charts import Plot


@pytest.mark.parametrize(
    ("unit", "form", "estimate", "figure"),
    [
        ("chance", "bars", Estimate(0.999, 0.996, 1), ">99% (99–100)"),
        ("chance", "bars", Estimate(1, 0.996, 1), ">99%"),
        ("number", "differences", Estimate(-120.5, -230.5, -10.5), "−120.5 ± 110.0"),
    ],
)
def test_a_long_figure_is_still_drawn_beside_its_bar(qtbot, unit, form, estimate, figure):
    chart = Chart("Who survives", unit, [Bar("Orc", estimate)], form)
    qtbot.addWidget(plot := Plot(chart))
    plot.draw(chart, [], 60)
    plot.resize(440, 30)
    with qtbot.waitExposed(plot):
        plot.show()
    plot.grab()
    picture = QPicture()
    with QPainter(picture) as painter:
        *_, texts = plot.getAxis("right").generateDrawSpecs(painter)
    assert [text for *_, text in texts] == [figure]
