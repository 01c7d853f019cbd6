"""The compiled loops: arrays in, arrays out, no world. docs/kernel.md says how to write one."""
