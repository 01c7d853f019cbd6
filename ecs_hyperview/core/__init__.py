"""The bare ECS over esper: entities, queries, schedule, events and plugins."""
