package dev.penstock.cli.internal.project.yaml;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds and edits lines of text by offset, and keeps the text's own line endings. */
record TextLines(String text) {
  private static final Pattern BREAK = Pattern.compile("\r\n|\n|\r");

  /** Returns the line ending that the first line has. */
  String newline() {
    Matcher found = BREAK.matcher(text);
    return found.find() ? found.group() : "\n";
  }

  int column(int offset) {
    int start = offset;
    while (start > 0 && "\r\n".indexOf(text.charAt(start - 1)) < 0) {
      start--;
    }
    return offset - start;
  }

  /** Returns the text between the start of an offset's line and that offset. */
  String before(int offset) {
    return text.substring(offset - column(offset), offset);
  }

  /** Returns the text between an offset and the end of its line. */
  String after(int offset) {
    Matcher found = BREAK.matcher(text);
    return text.substring(offset, found.find(offset) ? found.start() : text.length());
  }

  String replace(int start, int end, String with) {
    return text.substring(0, start) + with + text.substring(end);
  }

  /**
   * Adds lines below the value that ends at an offset. Comments that follow it and are indented by
   * more than {@code column} are about that value, and stay with it.
   */
  String insertBelow(int end, int column, List<String> lines) {
    // A block scalar ends after its line break.
    int at = column(end) == 0 ? end : nextLine(end);
    while (after(at).matches("(?s) {" + (column + 1) + ",}#.*")) {
      at = nextLine(at);
    }
    String joined = String.join(newline(), lines);
    return replace(at, at, column(at) == 0 ? joined + newline() : newline() + joined);
  }

  private int nextLine(int offset) {
    Matcher found = BREAK.matcher(text);
    return found.find(offset) ? found.end() : text.length();
  }
}
