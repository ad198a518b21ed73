"""Growing trees. A splitter divides a node, the grower makes a tree, and a planter many."""
