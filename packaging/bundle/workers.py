"""The stand-alone app starts itself again as each of the lab's workers. They turn off here, before Qt is loaded."""

from multiprocessing import freeze_support

freeze_support()
