package dev.penstock.testkit.internal.watch;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.ProtectionDomain;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.jar.JarOutputStream;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import net.bytebuddy.agent.ByteBuddyAgent;
import net.bytebuddy.jar.asm.ClassReader;
import net.bytebuddy.jar.asm.ClassWriter;
import net.bytebuddy.jar.asm.Opcodes;
import net.bytebuddy.jar.asm.Type;
import net.bytebuddy.jar.asm.commons.ClassRemapper;
import net.bytebuddy.jar.asm.commons.Remapper;
import net.bytebuddy.jar.asm.commons.SimpleRemapper;
import net.bytebuddy.utility.OpenedClassReader;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Instruments this JVM, once, for the first proof that needs it. */
final class InstrumentationAgent implements ClassFileTransformer {
  private static final Pattern JDK_CLASSES =
      Pattern.compile(
          "java/time/Clock(\\$System\\w+)?|sun/util/locale/provider/CalendarProviderImpl"
              + "|java/util/(Date|TimeZone|(Gregorian|JapaneseImperial)?Calendar|logging/Logger)"
              + "|java/util/concurrent/(ThreadPoolExecutor|ForkJoinTask)");
  private static final Pattern LEFT_ALONE =
      Pattern.compile("(net/bytebuddy|dev/penstock/testkit/internal/watch)/.*");

  private static @Nullable ThreadLocal<@Nullable UnaryOperator<Object>> watcher;

  private final ClassLoader platform = ClassLoader.getPlatformClassLoader();

  private InstrumentationAgent() {}

  /** The {@link InstrumentationHooks#WATCHER} that instrumented code looks at. */
  static synchronized ThreadLocal<@Nullable UnaryOperator<Object>> watcher() {
    if (watcher == null) {
      try {
        watcher = new InstrumentationAgent().install();
      } catch (IOException
          | ReflectiveOperationException
          | UnmodifiableClassException
          | IllegalStateException e) {
        throw new IllegalStateException(
            "Cannot instrument this JVM for the proof. Run the tests on a JDK, or start them with -javaagent: and the path of byte-buddy-agent's jar.",
            e);
      }
    }
    return watcher;
  }

  @Override
  @SuppressWarnings("ReturnsNullCollection") // Null leaves the class as it is.
  public byte @Nullable [] transform(
      @Nullable ClassLoader loader,
      @Nullable String name,
      @Nullable Class<?> loaded,
      @Nullable ProtectionDomain domain,
      byte[] bytes) {
    boolean logger = loaded == null ? extendsLogger(loader, bytes) : isLogger(loaded);
    return name != null && (logger || isWanted(loader, name, () -> bytes))
        ? ClassRewriter.rewrite(bytes, logger)
        : null;
  }

  @SuppressWarnings("unchecked") // The copy's field has the type of the original's.
  private ThreadLocal<@Nullable UnaryOperator<Object>> install()
      throws IOException, ReflectiveOperationException, UnmodifiableClassException {
    Instrumentation jvm = ByteBuddyAgent.install();
    jvm.appendToBootstrapClassLoaderSearch(bootJar());
    Class<?> hooks = Class.forName(ClassRewriter.HOOKS.replace('/', '.'), true, null);
    // Loads the backends, and what the transformer itself needs, before it is asked about them.
    LoggerFactory.getLogger(InstrumentationAgent.class).trace("Instrumenting.");
    java.util.logging.Logger.getGlobal().finest("Instrumenting.");
    byte[] sample = bytesOf(InstrumentationAgent.class);
    byte[] unused = ClassRewriter.rewrite(sample, !extendsLogger(platform, sample));
    List<Class<?>> before = candidates(jvm);
    jvm.addTransformer(this, true);
    jvm.retransformClasses(before.toArray(Class<?>[]::new));
    return (ThreadLocal<@Nullable UnaryOperator<Object>>) hooks.getField("WATCHER").get(null);
  }

  private List<Class<?>> candidates(Instrumentation jvm) {
    return Stream.<Class<?>>of(jvm.getAllLoadedClasses())
        .filter(jvm::isModifiableClass)
        .filter(
            type ->
                isLogger(type)
                    || isWanted(
                        type.getClassLoader(),
                        type.getName().replace('.', '/'),
                        () -> bytesOf(type)))
        .toList();
  }

  private boolean isWanted(@Nullable ClassLoader loader, String name, Supplier<byte[]> bytes) {
    if (loader == null || loader.equals(platform)) {
      return JDK_CLASSES.matcher(name).matches();
    }
    return !LEFT_ALONE.matcher(name).matches()
        && new String(bytes.get(), ISO_8859_1).contains(ClassRewriter.MILLIS);
  }

  private static boolean isLogger(Class<?> type) {
    return type == java.util.logging.Logger.class
        || (org.slf4j.Logger.class.isAssignableFrom(type) && !type.isInterface());
  }

  /**
   * Reads the bytes of a class that is still being loaded, such as the logger of a backend that
   * starts late.
   */
  private static boolean extendsLogger(@Nullable ClassLoader loader, byte[] bytes) {
    if (loader == null) {
      return false;
    }
    ClassReader type = OpenedClassReader.of(bytes, true);
    return Stream.concat(Stream.ofNullable(type.getSuperName()), Stream.of(type.getInterfaces()))
        .anyMatch(parent -> parent.startsWith("org/slf4j/") && parent.endsWith("Logger"));
  }

  /** Returns no bytes for a generated class. */
  private static byte[] bytesOf(Class<?> type) {
    try (InputStream in =
        type.getResourceAsStream("/" + type.getName().replace('.', '/') + ".class")) {
      return in == null ? new byte[0] : in.readAllBytes();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static JarFile bootJar() throws IOException {
    ClassWriter copy = new ClassWriter(0);
    Remapper rename =
        new SimpleRemapper(
            Opcodes.ASM9, Type.getInternalName(InstrumentationHooks.class), ClassRewriter.HOOKS);
    new ClassReader(bytesOf(InstrumentationHooks.class)).accept(new ClassRemapper(copy, rename), 0);
    Path jar = Files.createTempFile("penstock-hooks-", ".jar");
    jar.toFile().deleteOnExit();
    try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar))) {
      out.putNextEntry(new JarEntry(ClassRewriter.HOOKS + ".class"));
      out.write(copy.toByteArray());
    }
    return new JarFile(jar.toFile());
  }
}
