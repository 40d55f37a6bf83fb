import pytest

from harness.players.clocks import Clocks, OutOfTime, TimeControl
from harness.rules.protocol import Side


def test_increments_periods_and_the_margin():
    clocks = Clocks({Side.RED: TimeControl.parse("2/1+0.5"), Side.BLACK: TimeControl(3)}, margin=0.125)
    assert clocks.limits(Side.RED) == "wtime 1500 winc 500 btime 3000 binc 0 movestogo 2"
    clocks.charge(Side.RED, 1.625)
    assert clocks.limits(Side.RED) == "wtime 500 winc 500 btime 3000 binc 0 movestogo 1"
    clocks.charge(Side.RED, 0.25)
    assert clocks.limits(Side.BLACK) == "wtime 1750 winc 500 btime 3000 binc 0"
    with pytest.raises(OutOfTime):
        clocks.charge(Side.BLACK, 3.126)
