package dev.penstock.controlplane.internal.jdbc.lineage;

import dev.penstock.controlplane.internal.jdbc.asset.AssetNameIndex;
import dev.penstock.controlplane.internal.jdbc.asset.AssetRepository;
import dev.penstock.controlplane.internal.jdbc.asset.AssetRow;
import dev.penstock.controlplane.internal.jdbc.asset.DatasetNameSpelling;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.definition.DefinitionRepository;
import dev.penstock.controlplane.internal.jdbc.definition.DeploymentRepository;
import dev.penstock.runtime.internal.model.asset.StoredGraph.StoredEdge;
import dev.penstock.runtime.internal.model.dataset.DatasetName;
import dev.penstock.runtime.internal.model.governance.StoredDeployment;
import dev.penstock.runtime.internal.spec.BackfillIsolation;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.internal.text.SafeText;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * Tells which definitions read and write an asset, and under which names other producers know it.
 * It counts the definitions that are deployed, and those that last published an asset. Answers are
 * kept for one transaction.
 */
final class AssetUsage {
  private static final String OWN_NAMESPACE = DatasetName.OURS + "/";

  /**
   * A definition that reads an asset, and one output. Each deployed one also has a use with none.
   */
  private record InputUse(PipelineSpec reader, Optional<String> output) {}

  private final StoreTx tx;
  private final String subject;
  private final Map<String, Optional<AssetRow>> rows = new HashMap<>();
  private final Map<String, Optional<PipelineSpec>> deployed = new HashMap<>();
  private final Map<String, List<InputUse>> uses = new HashMap<>();
  private final Map<String, Set<String>> namesByAsset = new HashMap<>();
  private final Map<String, Set<String>> assetsByName = new HashMap<>();

  /** Leaves out the assets of isolated backfills, unless one is the subject. */
  AssetUsage(StoreTx tx, String subject) {
    this.tx = tx;
    this.subject = subject;
  }

  Optional<String> producer(String asset) {
    return row(asset).flatMap(AssetRow::producer);
  }

  /** The owner of the pipeline that produces the asset. */
  Optional<String> owner(String asset) {
    Optional<String> producer = producer(asset);
    return producer
        .flatMap(this::deployed)
        .or(() -> published(asset).filter(spec -> producer.equals(Optional.of(spec.pipelineId()))))
        .map(PipelineSpec::owner);
  }

  Stream<StoredEdge> edgesInto(String asset) {
    Optional<PipelineSpec> current =
        producer(asset).flatMap(this::deployed).filter(spec -> spec.output(asset).isPresent());
    return Stream.concat(current.stream(), published(asset).stream())
        .flatMap(
            spec ->
                spec.inputs().stream()
                    .map(input -> new StoredEdge(input.asset(), asset, spec.pipelineId())));
  }

  Stream<StoredEdge> edgesOutOf(String asset) {
    return uses(asset).stream()
        .filter(use -> use.output().isPresent())
        .map(use -> new StoredEdge(asset, use.output().get(), use.reader().pipelineId()));
  }

  /** The pipelines that read the asset, by id. For a deployed one, only that definition counts. */
  List<PipelineSpec> readers(String asset) {
    Map<String, PipelineSpec> byId = new TreeMap<>();
    uses(asset).stream()
        .filter(use -> use.output().isEmpty() || deployed(use.reader().pipelineId()).isEmpty())
        .forEach(use -> byId.putIfAbsent(use.reader().pipelineId(), use.reader()));
    return List.copyOf(byId.values());
  }

  /** The dataset names under which other producers may report the asset. */
  Set<String> namesOf(String asset) {
    return namesByAsset.computeIfAbsent(asset, this::findNames);
  }

  /** The assets with that dataset name, or else those at the nearest folder above it. */
  Set<String> assetsAt(String name) {
    return assetsByName.computeIfAbsent(name, this::findAssets);
  }

  private Set<String> findNames(String asset) {
    Set<String> found = new TreeSet<>();
    row(asset)
        .ifPresent(row -> found.addAll(AssetNameIndex.namesOf(row.layout(), row.reportedAt())));
    readers(asset).stream()
        .flatMap(reader -> reader.inputs().stream())
        .filter(input -> input.asset().equals(asset))
        .forEach(input -> AssetNameIndex.nameOf(input).ifPresent(found::add));
    readers(asset).stream()
        .filter(reader -> reader.inputs().stream().anyMatch(input -> input.topic().isPresent()))
        .forEach(
            reader ->
                found.addAll(
                    AssetNameIndex.topicNames(tx, asset, tx.definitions().digest(reader))));
    if (row(asset).isPresent() || !readers(asset).isEmpty()) {
      found.add(OWN_NAMESPACE + asset);
    }
    return found;
  }

  private Set<String> findAssets(String name) {
    List<String> places = new ArrayList<>();
    for (int end = name.length(); end > 0; end = name.lastIndexOf('/', end - 1)) {
      places.add(name.substring(0, end));
    }
    Set<String> candidates = new TreeSet<>(AssetNameIndex.candidates(tx, places));
    if (name.startsWith(OWN_NAMESPACE)) {
      candidates.add(name.substring(OWN_NAMESPACE.length()).split("/", 2)[0]);
    }
    for (String place : places) {
      Set<String> found = new TreeSet<>(candidates);
      found.removeIf(asset -> !namesOf(asset).contains(place));
      if (!found.isEmpty()) {
        return found;
      }
    }
    return Set.of();
  }

  private List<InputUse> uses(String asset) {
    return DatasetNameSpelling.isForeign(asset)
        ? List.of()
        : uses.computeIfAbsent(SafeText.shorten(asset, 300), this::findUses);
  }

  private List<InputUse> findUses(String asset) {
    List<InputUse> found = new ArrayList<>();
    for (String digest : LineageRepository.deployedReaders(tx, asset)) {
      PipelineSpec spec = DefinitionRepository.get(tx, digest);
      deployed.put(spec.pipelineId(), Optional.of(spec));
      found.add(new InputUse(spec, Optional.empty()));
      spec.outputs().forEach(output -> found.add(new InputUse(spec, Optional.of(output.asset()))));
    }
    for (Map.Entry<String, String> output : LineageRepository.publishedReaders(tx, asset)) {
      if (!isHidden(output.getKey())) {
        PipelineSpec spec = DefinitionRepository.get(tx, output.getValue());
        found.add(new InputUse(spec, Optional.of(output.getKey())));
      }
    }
    return found;
  }

  private Optional<AssetRow> row(String asset) {
    return isHidden(asset) || DatasetNameSpelling.isForeign(asset)
        ? Optional.empty()
        : rows.computeIfAbsent(asset, name -> AssetRepository.find(tx, name));
  }

  private Optional<PipelineSpec> published(String asset) {
    return row(asset)
        .flatMap(AssetRow::definitionDigest)
        .map(digest -> DefinitionRepository.get(tx, digest));
  }

  private Optional<PipelineSpec> deployed(String pipelineId) {
    return deployed.computeIfAbsent(
        pipelineId, id -> DeploymentRepository.find(tx, id).map(StoredDeployment::spec));
  }

  private boolean isHidden(String asset) {
    return BackfillIsolation.isIsolated(asset) && !asset.equals(subject);
  }
}
