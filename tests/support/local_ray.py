"""A one-machine Ray cluster on loopback, until standard input closes. Prints its address."""

import os
import sys

ENVIRONMENT = {
    "RAY_USAGE_STATS_ENABLED": "0",
    # Despite its name, this keeps Ray to loopback on every system.
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
}

if __name__ == "__main__":
    os.environ.update(ENVIRONMENT)
    import ray
    from ray._private.node import Node

    # Even with usage statistics off, that process asks cloud providers' metadata addresses where it is.
    assert Node.start_api_server
    Node.start_api_server = lambda *arguments, **options: None
    cluster = ray.init(
        "local",
        num_cpus=1,
        num_gpus=0,
        include_dashboard=False,
        object_store_memory=100 << 20,
        _temp_dir=sys.argv[1],
    )
    print(cluster.address_info["gcs_address"], flush=True)
    sys.stdin.read()
