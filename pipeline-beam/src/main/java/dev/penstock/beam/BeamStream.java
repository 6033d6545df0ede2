package dev.penstock.beam;

import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.transforms.PTransform;
import org.apache.beam.sdk.values.PBegin;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.PDone;

/** The inputs and outputs of a stream, as transforms. Only Penstock implements it. */
public interface BeamStream {
  /** The pipeline to apply transforms to. It has a coder for Java's records. Do not run it. */
  Pipeline pipeline();

  /**
   * Reads the records of an input, each with its event time as its timestamp. A tombstone, and a
   * record that cannot be decoded, becomes a dead letter.
   *
   * @param type a record, a bean or {@code Map}
   * @throws PipelineException if the definition does not declare the input, or it is read already
   */
  <T> PTransform<PBegin, PCollection<T>> read(String asset, Class<T> type);

  /**
   * Writes records, beans or maps to an output, at least once and in no fixed order. A row that
   * breaks a row rule becomes a dead letter.
   *
   * @throws PipelineException if the definition does not declare the output
   */
  <T> PTransform<PCollection<T>, PDone> write(String asset);
}
