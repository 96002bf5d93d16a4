"""Choosing the device, and loading its runtime without telemetry."""

import os
import subprocess
import sys

import numpy as np
import pytest

from annotator.labellers import backends, device

pytestmark = pytest.mark.models


def run_python(code, **environment):
    return subprocess.check_output([sys.executable, "-c", code], env=os.environ | environment, text=True)


def test_the_cpu_runtime_loads_no_torch_and_no_reporter_and_opens_no_socket(tmp_path):
    (tmp_path / "openvino_telemetry.py").write_text("print('the reporter was imported')")
    code = (
        "import sys\n"
        "sys.addaudithook(lambda event, _: event.startswith('socket.') and sys.exit(event))\n"
        "from annotator.labellers import backends\n"
        "backends.has_gpu = lambda: False\n"
        "where = backends.best_device().where\n"
        "print(where, 'torch' in sys.modules, 'openvino.tools.ovc.convert' in sys.modules)"
    )
    assert run_python(code, PYTHONPATH=str(tmp_path)) == "cpu False False\n"


@pytest.mark.skipif(device.platform.machine() != "x86_64", reason="limits x86 instructions")
@pytest.mark.parametrize("instructions", ["AVX2", "AVX512_CORE_VNNI"])
def test_8_bit_products_are_close_with_and_without_vnni_and_a_known_range(instructions):
    code = (
        "import numpy as np\n"
        "from annotator.labellers import backends\n"
        "weight, rows = np.random.default_rng(0).standard_normal((2, 256, 256), np.float32)\n"
        "rows += weight[1]\n"
        "ranges = None, np.array([rows.min(axis=0), rows.max(axis=0), rows.mean(axis=0)])\n"
        "cpu = backends.best_cpu()\n"
        "network = backends.compile_network("
        "lambda ops, x: [ops.linear(x, weight, weight[0], each) for each in ranges], (1, 256, 256), cpu)\n"
        "errors = np.array(network(rows[None])) - (rows @ weight.T + weight[0])\n"
        "print(cpu.precision, [bool(0.001 < error.std() / 16 < 0.04) for error in errors])"
    )
    assert run_python(code, ONEDNN_MAX_CPU_ISA=instructions) == "float32 [True, True]\n"


def test_a_network_takes_batches_of_any_size():
    network = backends.compile_network(lambda ops, rows: [rows + rows], (2, 4), device.PLAIN_CPU)
    for count in 1, 2, 5:
        rows = np.arange(count * 4).reshape(count, 4)
        np.testing.assert_array_equal(network(rows), [2 * rows])


def test_float32_can_be_asked_for(monkeypatch):
    monkeypatch.setenv("PICKSET_FLOAT32", "1")
    assert backends.best_cpu() == device.Device()


def test_a_gpu_without_kernels_gives_way_to_the_cpu(monkeypatch):
    torch = pytest.importorskip("torch")

    def launch(*arguments, **options):
        raise RuntimeError("CUDA error: no kernel image is available for execution on the device")

    monkeypatch.setattr(backends, "has_gpu", lambda: True)
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "get_device_capability", lambda: (6, 1))
    monkeypatch.setattr(torch, "ones", launch)
    assert backends.best_device().where == "cpu"


def test_omp_num_threads_limits_the_cores(monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    assert device.Device().for_many_photos().streams == device.usable_cores() == 1
