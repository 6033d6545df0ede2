/**
 * Takes a job's output to its readers. {@code StagedOutputs} seals and checks it, the store
 * decides, {@code OutputPublisher} applies it to a table, and {@code SinkHousekeeping} links a
 * folder.
 */
@NullMarked
package dev.penstock.runtime.internal.publish;

import org.jspecify.annotations.NullMarked;
