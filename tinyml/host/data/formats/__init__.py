"""A reader for each format of data file. Each gives a `Table` of text, or sound."""
