"""What 0.1.0 stored, with versions 1 and 2 of the node trees. It had no ledgers, and knew inputs by their labels."""
