package dev.penstock.beam;

/** Builds the pipeline of a stream on Beam. */
@FunctionalInterface
public interface BeamJob {
  /** Applies the transforms. Penstock runs the pipeline once this returns. */
  void define(BeamStream stream) throws Exception;
}
