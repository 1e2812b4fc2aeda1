"""Reading pictures from the disk, and showing them."""
