"""The stack of `template.yaml`, run inside this process with no Docker and no AWS account, and the demo."""
