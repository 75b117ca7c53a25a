import os
import time

import pytest

from madeby.errors import InputError
from madeby.isolation import isolated


@pytest.mark.parametrize(
    ("call", "limits", "cause"),
    [
        ((os.abort,), {}, "crashed"),
        ((time.sleep, 60), {"seconds": 0.5}, "seconds"),
        ((eval, "[b'x' * 2**28, __import__('time').sleep(60)]"), {"memory": 2**27}, "MB"),
        ((int, "not a number"), {}, "damaged"),
    ],
)
def test_a_failing_decoder_costs_one_input(call, limits, cause):
    with pytest.raises(InputError, match=cause):
        isolated(*call, **limits)
    assert isolated(len, "next") == 4
