package dev.penstock.cli.packaging;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.domain.JavaType;
import com.tngtech.archunit.core.domain.properties.HasModifiers;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Holds what is kept for good to shapes that can grow without breaking a caller. */
class PublicApiTest {
  private static final Pattern NO_API =
      Pattern.compile(".*/dev/penstock/(.*internal|cli|support)/.*");
  private static final Pattern SHOWN =
      Pattern.compile(
          "[a-z]+|(java|javax|dev\\.penstock|io\\.micrometer|org\\.apache\\.spark|org\\.assertj|org\\.jdbi)\\..*");

  private static final List<JavaClass> API =
      new ClassFileImporter()
              .withImportOption(location -> !location.matches(NO_API))
              .importPackages("dev.penstock")
              .stream()
              .filter(PublicApiTest::isReachable)
              .toList();

  @Test
  void hasTheFrontDoorOfEachJar() {
    assertThat(API)
        .extracting(JavaClass::getSimpleName)
        .contains(
            "Pipeline",
            "Boundary",
            "DataContract",
            "JdbcControlPlane",
            "Lineage",
            "SparkAssets",
            "PipelineKit");
  }

  @Test
  void showsNothingInternalAndNoLibraryThatWeMayReplace() {
    assertThat(API.stream().flatMap(PublicApiTest::leaks)).isEmpty();
  }

  /** A record cannot gain a component, nor a constructor a parameter. */
  @Test
  void onlyFinishedValuesAndExceptionsHavePublicConstructors() {
    assertThat(API)
        .filteredOn(
            type -> type.getConstructors().stream().anyMatch(it -> has(it, JavaModifier.PUBLIC)))
        .extracting(JavaClass::getSimpleName)
        .containsExactlyInAnyOrder(
            "Interval",
            "Partition",
            "JobFailure",
            "PipelineException",
            // What a sink makes. The values are fixed by the stored formats.
            "AssetSlot",
            "Sealed",
            "Marker",
            "UniqueKey",
            "FileManifest",
            "Entry",
            "SinkException",
            "DamagedMarkerException",
            // Where a sink or a check finds rows, and the counts that a check is given.
            "LocalFiles",
            "LocalPath",
            "RemoteFiles",
            "JdbcTable",
            "RecordCounts");
  }

  @Test
  void onlyExceptionsAndSuitesCanBeExtended() {
    assertThat(API)
        .filteredOn(type -> !type.isInterface() && !type.isEnum() && !has(type, JavaModifier.FINAL))
        .extracting(JavaClass::getSimpleName)
        .containsExactlyInAnyOrder(
            "JobFailure", "PipelineException", "SinkContract", "StoreContract");
  }

  /** A constant is copied into its callers, and so can never change. */
  @Test
  void hasNoFields() {
    assertThat(
            API.stream().filter(type -> !type.isEnum()).flatMap(type -> type.getFields().stream()))
        .filteredOn(PublicApiTest::isVisible)
        .isEmpty();
  }

  @Test
  void noTwoTypesShareAName() {
    assertThat(API)
        .filteredOn(JavaClass::isTopLevelClass)
        .extracting(JavaClass::getSimpleName)
        .doesNotHaveDuplicates();
  }

  private static boolean has(HasModifiers element, JavaModifier modifier) {
    return element.getModifiers().contains(modifier);
  }

  private static Stream<String> leaks(JavaClass type) {
    Stream<JavaClass> declared =
        Stream.<Stream<? extends JavaType>>of(
                type.getSuperclass().stream(),
                type.getInterfaces().stream(),
                type.getTypeParameters().stream())
            .flatMap(types -> types)
            .flatMap(each -> each.getAllInvolvedRawTypes().stream());
    Stream<JavaClass> ofMembers =
        type.getAllMembers().stream()
            .filter(member -> member.getOwner().getName().startsWith("dev.penstock."))
            .filter(PublicApiTest::isVisible)
            .flatMap(member -> member.getAllInvolvedRawTypes().stream());
    Stream<JavaClass> thrown =
        type.getCodeUnits().stream()
            .filter(PublicApiTest::isVisible)
            .flatMap(unit -> unit.getExceptionTypes().stream());
    return Stream.of(declared, ofMembers, thrown)
        .flatMap(types -> types)
        .filter(used -> isInternal(used) || !SHOWN.matcher(used.getName()).matches())
        .map(used -> type.getName() + " shows " + used.getName());
  }

  /** The relocated libraries are in such a package too. */
  private static boolean isInternal(JavaClass type) {
    return (type.getPackageName() + ".").contains(".internal.");
  }

  private static boolean isReachable(JavaClass type) {
    return isVisible(type) && type.getEnclosingClass().map(PublicApiTest::isReachable).orElse(true);
  }

  private static boolean isVisible(HasModifiers element) {
    return has(element, JavaModifier.PUBLIC) || has(element, JavaModifier.PROTECTED);
  }
}
