/** Streams on Apache Beam. {@link dev.penstock.beam.BeamStreaming} is the way in. */
@NullMarked
package dev.penstock.beam;

import org.jspecify.annotations.NullMarked;
