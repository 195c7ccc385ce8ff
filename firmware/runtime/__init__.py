"""The loop, the service, the devices and their locks, faults and the clock."""
