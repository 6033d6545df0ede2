package dev.penstock.controlplane.internal.jdbc.openlineage;

import dev.penstock.controlplane.internal.jdbc.asset.DatasetNameSpelling;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;

/** The names by which one event knows its datasets, each with the dataset's own. */
record ForeignEdges(Map<End, String> datasets) {
  /** One name, on one side of a job. */
  record End(boolean written, String name) {}

  static ForeignEdges of(ForeignEvent event) {
    Map<End, String> datasets = new HashMap<>();
    event.inputs().forEach(dataset -> add(datasets, false, dataset));
    event.outputs().forEach(dataset -> add(datasets, true, dataset));
    return new ForeignEdges(datasets);
  }

  private static void add(
      Map<End, String> datasets, boolean written, ForeignEvent.ReportedDataset dataset) {
    String own = DatasetNameSpelling.dataset(dataset.name());
    datasets.put(new End(written, own), own);
    Stream.concat(
            dataset.aliases().stream().map(DatasetNameSpelling::dataset),
            Stream.concat(Stream.of(dataset.name()), dataset.aliases().stream())
                .flatMap(DatasetNameSpelling::tables))
        .forEach(name -> datasets.putIfAbsent(new End(written, name), own));
  }
}
