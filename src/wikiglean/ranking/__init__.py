"""discover: ranking methods, live sampling, reasons and evaluation."""
