"""From songs to spliced stimuli (Ferrer & Eerola 2010, section 3.1.1), one step a file."""
