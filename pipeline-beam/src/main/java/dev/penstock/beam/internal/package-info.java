/**
 * Runs a pipeline of Beam. The holder of the lease sends each watermark to the sources. Once Beam
 * has carried one past every output, all that was read before it is written.
 */
@NullMarked
package dev.penstock.beam.internal;

import org.jspecify.annotations.NullMarked;
