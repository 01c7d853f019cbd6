"""The author's changes to a running game, as JSON values that a replay can hold.

A live edit is applied from that same form, so a replay cannot do anything else. An edit holds data
and never code. docs/inspector.md lists the forms.
"""
