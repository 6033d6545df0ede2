package dev.penstock.runtime.internal.spec;

import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.plugin.ServiceLookup;
import dev.penstock.runtime.internal.text.IoErrors;
import dev.penstock.runtime.internal.text.TextFile;
import dev.penstock.runtime.internal.yaml.YamlFields;
import dev.penstock.runtime.internal.yaml.YamlNode;
import dev.penstock.runtime.internal.yaml.YamlParser;
import dev.penstock.runtime.internal.yaml.YamlProblems;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Map;

/** Finds a definition and its contracts in files, on the classpath or in a builder. */
public final class DefinitionLoader {
  /** The resource that a job's definition is in, unless it names another. */
  public static final String DEFAULT_RESOURCE = "pipeline.yaml";

  private static final String CLASSPATH = "classpath:";
  private static final String SAVED = "saved:";

  private record SavedDefinition(PipelineSpec spec, String folder) {}

  /** Reads a file that a definition names. */
  interface SiblingFiles {
    String read(String name) throws IOException;
  }

  private DefinitionLoader() {}

  /**
   * Reads a file, a resource if the name starts with {@code classpath:}, or what {@link #save} has
   * named.
   */
  public static LoadedDefinition fromName(String name) {
    try {
      if (name.startsWith(SAVED)) {
        return fromSaved(Path.of(name.substring(SAVED.length())));
      }
      return name.startsWith(CLASSPATH)
          ? fromResource(name.substring(CLASSPATH.length()))
          : fromFile(Path.of(name));
    } catch (InvalidPathException e) {
      throw IoErrors.badPath(e);
    }
  }

  /** Writes a definition that has no text to a file, and returns its name for another process. */
  public static String save(LoadedDefinition definition, Path file) throws IOException {
    Files.writeString(
        file,
        JsonCodec.write(new SavedDefinition(definition.spec(), definition.folder().toString())));
    return SAVED + file;
  }

  private static LoadedDefinition fromSaved(Path file) {
    try {
      SavedDefinition saved = JsonCodec.read(Files.readString(file), SavedDefinition.class);
      return new LoadedDefinition(saved.spec(), Path.of(saved.folder()));
    } catch (IOException e) {
      throw unreadable(file.toString(), e);
    }
  }

  public static LoadedDefinition fromFile(Path file) {
    Path folder = file.toAbsolutePath().normalize().resolveSibling("");
    try {
      return parse(file.toString(), TextFile.read(file), folder, filesIn(folder));
    } catch (IOException e) {
      throw unreadable(file.toString(), e);
    }
  }

  public static LoadedDefinition fromResource(String name) {
    SiblingFiles siblings = sibling -> resource(Path.of(name).resolveSibling(sibling).normalize());
    try {
      return parse(CLASSPATH + name, resource(Path.of(name)), workingDirectory(), siblings);
    } catch (IOException e) {
      throw unreadable(CLASSPATH + name, e);
    }
  }

  public static LoadedDefinition fromKeys(Map<String, Object> keys) {
    YamlProblems problems = new YamlProblems("the definition of " + keys.get("pipeline"));
    return read(YamlNode.of(keys), problems, workingDirectory(), filesIn(workingDirectory()));
  }

  public static boolean hasDefaultResource() {
    return ServiceLookup.classLoader().getResource(DEFAULT_RESOURCE) != null;
  }

  private static LoadedDefinition parse(
      String name, String text, Path folder, SiblingFiles siblings) {
    YamlProblems problems = new YamlProblems(name);
    return read(YamlParser.parse(text, problems), problems, folder, siblings);
  }

  private static LoadedDefinition read(
      YamlNode root, YamlProblems problems, Path folder, SiblingFiles files) {
    SiblingFiles anywhere =
        name ->
            name.startsWith(CLASSPATH)
                ? resource(Path.of(name.substring(CLASSPATH.length())))
                : files.read(name);
    YamlFields fields = YamlFields.strict(root, "a definition", problems);
    PipelineSpec spec = SpecReader.read(fields, folder, anywhere);
    problems.throwIfAny();
    return new LoadedDefinition(
        spec, folder, ScheduleReader.cronWithoutGrain(fields.mapping("schedule")));
  }

  private static SiblingFiles filesIn(Path folder) {
    return name -> TextFile.read(folder.resolve(name));
  }

  private static String resource(Path path) throws IOException {
    String name = path.toString().replace(File.separatorChar, '/').replaceFirst("^/", "");
    try (InputStream in = ServiceLookup.classLoader().getResourceAsStream(name)) {
      if (in == null) {
        throw new IOException(name + " is not on the classpath");
      }
      return TextFile.read(in);
    }
  }

  private static Path workingDirectory() {
    return Path.of("").toAbsolutePath();
  }

  private static PipelineException unreadable(String name, IOException e) {
    return PipelineException.invalid("Cannot load " + name + ": " + IoErrors.describe(e) + ".");
  }
}
