#!/bin/sh
# An outside bot that does what the file `script` of its working folder says.
. ./script
