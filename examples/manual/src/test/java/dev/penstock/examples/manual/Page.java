package dev.penstock.examples.manual;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** A page of Markdown. */
record Page(Path file, List<String> lines) {
  static final Path ROOT = Path.of("../..").toAbsolutePath().normalize();

  /** Fenced text, whose first line has that number on its page. */
  record Block(Page page, String language, int line, List<String> lines) {}

  static Page read(Path file) throws IOException {
    return new Page(file, Files.readAllLines(file));
  }

  /** The README, then the pages in docs/ and its subfolders. */
  static List<Page> manual() throws IOException {
    List<Page> pages = new ArrayList<>(List.of(read(ROOT.resolve("README.md"))));
    try (Stream<Path> files = Files.walk(ROOT.resolve("docs"))) {
      for (Path file : files.filter(each -> each.toString().endsWith(".md")).sorted().toList()) {
        pages.add(read(file));
      }
    }
    return pages;
  }

  /** The file's name without its ending. */
  String topic() {
    return file.getFileName().toString().replace(".md", "");
  }

  /** The file's path from the repository's root, as a link spells it. */
  String path() {
    return ROOT.relativize(file).toString().replace(File.separatorChar, '/');
  }

  String at(long line) {
    return path() + ":" + line;
  }

  List<Block> blocks() {
    List<Block> blocks = new ArrayList<>();
    int opened = -1;
    for (int i = 0; i < lines.size(); i++) {
      if (!lines.get(i).strip().matches("(```|~~~).*")) {
        continue;
      }
      if (opened < 0) {
        opened = i;
      } else {
        String language =
            lines.get(opened).replaceFirst("^\\W*(\\w*).*", "$1").toLowerCase(Locale.ROOT);
        blocks.add(new Block(this, language, opened + 2, lines.subList(opened + 1, i)));
        opened = -1;
      }
    }
    if (opened >= 0) {
      throw new AssertionError(at(opened + 1) + ": the block never ends");
    }
    return blocks;
  }

  /** The lines, with those inside blocks left empty. */
  List<String> prose() {
    List<String> prose = new ArrayList<>(lines);
    for (Block block : blocks()) {
      Collections.fill(
          prose.subList(block.line() - 1, block.line() - 1 + block.lines().size()), "");
    }
    return prose;
  }
}
