"""What the kernel's units share. The build joins these modules into each unit that imports them."""
