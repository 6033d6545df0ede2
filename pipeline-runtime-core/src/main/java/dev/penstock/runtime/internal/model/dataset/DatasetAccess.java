package dev.penstock.runtime.internal.model.dataset;

/** Data that a job read or wrote through a boundary. */
public record DatasetAccess(DatasetName dataset, String boundary, boolean written) {}
