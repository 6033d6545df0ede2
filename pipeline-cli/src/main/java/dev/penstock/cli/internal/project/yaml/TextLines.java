package dev.penstock.cli.internal.project.yaml;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Text, by offsets, with whatever line endings it came with. */
record TextLines(String text) {
  private static final Pattern BREAK = Pattern.compile("\r\n|\n|\r");

  /** The ending of the first line. */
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

  /** What stands before an offset on its line. */
  String before(int offset) {
    return text.substring(offset - column(offset), offset);
  }

  /** What stands from an offset to the end of its line. */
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
