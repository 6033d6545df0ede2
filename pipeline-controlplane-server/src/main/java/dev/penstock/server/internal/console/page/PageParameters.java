package dev.penstock.server.internal.console.page;

import static java.util.stream.Collectors.joining;

import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.text.NameRules;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.internal.text.SpellingHint;
import dev.penstock.server.internal.web.AuthenticatedRequest;
import dev.penstock.server.internal.web.HttpRefusal;
import io.javalin.http.Context;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Reads and checks the path and query parameters of a page. */
public final class PageParameters {
  private PageParameters() {}

  public static String id(AuthenticatedRequest request) {
    return request.http().pathParam("id");
  }

  /** Looks up the id in the path, and answers 404 if it is unknown. */
  public static <T> T find(
      AuthenticatedRequest request, String kind, Function<String, Optional<T>> lookUp) {
    return Optional.of(id(request))
        .filter(NameRules::isValid)
        .flatMap(lookUp)
        .orElseThrow(
            () ->
                new HttpRefusal(
                    404,
                    "Cannot find the %s %s in this store. Check the address; it may have been pruned."
                        .formatted(kind, SafeText.quote(id(request)))));
  }

  /** Refuses unknown parameters, since a misspelt filter would otherwise match everything. */
  public static void requireOnly(Context http, String... known) {
    List<String> names = List.of(known);
    for (String name : http.queryParamMap().keySet()) {
      String cannot = "Cannot use the parameter " + SafeText.quote(name) + ": ";
      if (!names.contains(name)) {
        throw new HttpRefusal(
            400,
            "%sthis page has none such%s. Check the address."
                .formatted(cannot, SpellingHint.hint(name, names)));
      }
      if (http.queryParams(name).size() > 1) {
        throw new HttpRefusal(400, cannot + "it is given twice. Leave one out.");
      }
    }
  }

  /** Returns a query parameter. A blank one counts as absent. */
  static Optional<String> text(AuthenticatedRequest request, String name) {
    return Optional.ofNullable(request.http().queryParam(name))
        .map(text -> SafeText.shorten(text, 300).strip())
        .filter(text -> !text.isEmpty());
  }

  static Optional<Long> number(AuthenticatedRequest request, String name) {
    Optional<String> text = text(request, name);
    if (text.isPresent() && !text.get().matches("\\d{1,18}")) {
      throw PipelineException.invalid(
          "Cannot use %s=%s: give a whole number that is not negative."
              .formatted(name, SafeText.quote(text.get())));
    }
    return text.map(Long::parseLong);
  }

  static <E extends Enum<E>> Optional<E> choice(
      AuthenticatedRequest request, String name, Class<E> type) {
    Set<E> choices = EnumSet.allOf(type);
    Optional<String> text = text(request, name);
    Optional<E> choice =
        choices.stream().filter(each -> each.name().equalsIgnoreCase(text.orElse(""))).findAny();
    if (text.isPresent() && choice.isEmpty()) {
      String known = choices.stream().map(Enum::name).collect(joining(", "));
      throw PipelineException.invalid(
          "Cannot filter by the %s %s: there is none such. Choose one of %s."
              .formatted(name, SafeText.quote(text.get()), known));
    }
    return choice;
  }
}
