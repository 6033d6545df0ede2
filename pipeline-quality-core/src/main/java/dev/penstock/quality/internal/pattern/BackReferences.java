package dev.penstock.quality.internal.pattern;

import dev.penstock.quality.internal.pattern.RegexTerm.BackReference;
import dev.penstock.quality.internal.pattern.RegexTerm.CaptureGroup;
import dev.penstock.quality.internal.pattern.RegexTerm.ChoiceTerm;
import dev.penstock.quality.internal.pattern.RegexTerm.LookAround;
import dev.penstock.quality.internal.pattern.RegexTerm.RepeatTerm;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Finds the group that each back reference reads. In ECMA-262 a group that took no part matches the
 * empty text, and each round of a repeat forgets the groups in it. Java does neither, and cannot be
 * made to forget, so a reference that would depend on it is refused.
 */
final class BackReferences {
  /** For each label, the terms from the whole pattern down to the group. */
  private final Map<String, List<RegexTerm>> groups = new HashMap<>();

  private final IdentityHashMap<RegexTerm, CaptureGroup> targets = new IdentityHashMap<>();
  private final IdentityHashMap<RegexTerm, List<RegexTerm>> early = new IdentityHashMap<>();

  BackReferences(RegexTerm pattern) {
    visit(pattern, new ArrayList<>());
    early.forEach(
        (reference, path) -> {
          List<RegexTerm> group = groups.get(((BackReference) reference).label());
          if (group == null) {
            throw new IllegalArgumentException(
                "has a back reference to a group that it lacks; write a character's code as \\xE9");
          }
          refuseIf(looksBehind(path) || looksBehind(group));
        });
  }

  /** Empty if the group is never set when the reference is reached. */
  Optional<CaptureGroup> target(BackReference reference) {
    return Optional.ofNullable(targets.get(reference));
  }

  boolean isRead(CaptureGroup group) {
    return targets.containsValue(group);
  }

  private void visit(RegexTerm term, List<RegexTerm> path) {
    path.add(term);
    term.children().forEach(child -> visit(child, path));
    if (term instanceof CaptureGroup group) {
      group.labels().forEach(label -> groups.put(label, List.copyOf(path)));
    } else if (term instanceof BackReference reference) {
      List<RegexTerm> group = groups.get(reference.label());
      if (group == null) {
        early.put(reference, List.copyOf(path));
      } else {
        resolve(path, group);
      }
    }
    path.remove(path.size() - 1);
  }

  @SuppressWarnings("ReferenceEquality") // Equal terms may stand at different places.
  private void resolve(List<RegexTerm> reference, List<RegexTerm> group) {
    refuseIf(looksBehind(reference) || looksBehind(group));
    int shared = 0;
    while (reference.get(shared) == group.get(shared)) {
      shared++;
    }
    List<RegexTerm> own = group.subList(shared, group.size());
    if (group.get(shared - 1) instanceof ChoiceTerm
        || own.stream().anyMatch(it -> it instanceof LookAround look && look.negative())) {
      return;
    }
    boolean optional =
        own.stream().anyMatch(it -> it instanceof ChoiceTerm || it instanceof RepeatTerm);
    // Java keeps what a look-ahead captured even after it has backtracked past it.
    boolean ahead = own.stream().anyMatch(LookAround.class::isInstance);
    boolean repeated = group.stream().anyMatch(it -> it instanceof RepeatTerm r && r.max() > 1);
    refuseIf((repeated && (optional || ahead)) || (optional && looks(group)));
    targets.put(reference.get(reference.size() - 1), (CaptureGroup) group.get(group.size() - 1));
  }

  private static boolean looks(List<RegexTerm> path) {
    return path.stream().anyMatch(LookAround.class::isInstance);
  }

  private static boolean looksBehind(List<RegexTerm> path) {
    return path.stream().anyMatch(it -> it instanceof LookAround look && look.behind());
  }

  private static void refuseIf(boolean unsupported) {
    if (unsupported) {
      throw new IllegalArgumentException(
          "has a back reference that Penstock cannot follow; move its group out of the repeat, look-ahead or look-behind");
    }
  }
}
