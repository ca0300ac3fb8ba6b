"""Internal. One module for each kind of model. Importing this package registers them all."""

from bigram_gui.core.discovery import modules_in

modules_in(__name__)
