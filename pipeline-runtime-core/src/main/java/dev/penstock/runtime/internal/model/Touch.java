package dev.penstock.runtime.internal.model;

/** Data that a job read or wrote through a boundary. */
public record Touch(DatasetName dataset, String boundary, boolean written) {}
