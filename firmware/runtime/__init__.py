"""The loop, the service, the devices and their locks, and faults."""
