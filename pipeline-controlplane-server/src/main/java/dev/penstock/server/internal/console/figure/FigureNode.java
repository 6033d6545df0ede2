package dev.penstock.server.internal.console.figure;

import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.store.AssetState;
import dev.penstock.server.internal.console.format.DisplayText;
import dev.penstock.server.internal.console.format.PageLinks;
import dev.penstock.server.internal.console.format.StatusBadge;
import java.util.Optional;

/**
 * What one box of a graph says.
 *
 * @param state empty for anything but an asset of the store
 * @param note the line below its name
 * @param link the page that it leads to, if any
 */
public record FigureNode(
    String name, Optional<AssetState> state, String note, Optional<String> link) {
  /** An asset's box gives its state and its producer, and leads to its page. */
  public static FigureNode ofAsset(String name, AssetState state, Optional<String> producer) {
    return new FigureNode(
        name,
        Optional.of(state),
        DisplayText.of(state) + by(producer),
        Optional.of(PageLinks.asset(name)));
  }

  /** The box of data that is not an asset of the store. Its name may be any text. */
  public static FigureNode ofOther(String name, String kind, Optional<String> producer) {
    return new FigureNode(name, Optional.empty(), kind + by(producer), Optional.empty());
  }

  public FigureNode noting(String more) {
    return new FigureNode(name, state, note + " · " + more, link);
  }

  public String label() {
    return shorten(name);
  }

  public String style() {
    return state
        .map(known -> StatusBadge.of(known).tone().style())
        .orElse(link.isPresent() ? "idle" : "foreign");
  }

  private static String by(Optional<String> producer) {
    return producer.map(name -> " · " + shorten(name)).orElse("");
  }

  /** Keeps the end of a long name, since similar names differ there. */
  private static String shorten(String text) {
    int most = 30;
    int letters = text.codePointCount(0, text.length());
    return SafeText.line(
        letters <= most
            ? text
            : "…" + text.substring(text.offsetByCodePoints(0, letters - most + 1)));
  }
}
