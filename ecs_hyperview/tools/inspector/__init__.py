"""What F1 shows: a panel, on Dear ImGui, that edits the running game. No export holds it."""
