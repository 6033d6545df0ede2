package dev.penstock.runtime;

/** One partition of an output, which a run is to write. */
public interface OutputAsset extends AssetPartition {}
