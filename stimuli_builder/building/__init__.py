"""What `build` needs around the splicer: its inputs, and the files that it writes."""
