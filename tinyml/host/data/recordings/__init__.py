"""Files and folders of a sensor's samples, and the windows or events that are cut from them."""
