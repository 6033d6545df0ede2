package dev.penstock.testkit.internal.watch;

import net.bytebuddy.jar.asm.ClassReader;
import net.bytebuddy.jar.asm.ClassVisitor;
import net.bytebuddy.jar.asm.ClassWriter;
import net.bytebuddy.jar.asm.Handle;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import net.bytebuddy.jar.asm.Type;
import net.bytebuddy.utility.OpenedClassReader;

/**
 * Puts calls to the boot copy of {@link InstrumentationHooks} into one class. No branch or member
 * is added.
 */
final class ClassRewriter extends ClassVisitor {
  static final String HOOKS = "dev/penstock/testkit/internal/boot/Hooks";
  static final String MILLIS = "currentTimeMillis";

  private static final String OBJECT = "java/lang/Object";

  private final String type;
  private final boolean logger;

  private ClassRewriter(ClassVisitor next, String type, boolean logger) {
    super(Opcodes.ASM9, next);
    this.type = type;
    this.logger = logger;
  }

  static byte[] rewrite(byte[] bytes, boolean logger) {
    ClassReader reader = OpenedClassReader.of(bytes, true);
    ClassWriter writer = new ClassWriter(reader, ClassWriter.COMPUTE_MAXS);
    reader.accept(new ClassRewriter(writer, reader.getClassName(), logger), 0);
    return writer.toByteArray();
  }

  @Override
  public MethodVisitor visitMethod(
      int access, String name, String descriptor, String signature, String[] exceptions) {
    MethodVisitor next = super.visitMethod(access, name, descriptor, signature, exceptions);
    boolean logs =
        logger
            && (access & (Opcodes.ACC_PUBLIC | Opcodes.ACC_STATIC)) == Opcodes.ACC_PUBLIC
            && (type.startsWith("java/")
                ? name.equals("log") && descriptor.equals("(Ljava/util/logging/LogRecord;)V")
                : name.matches("trace|debug|info|warn|error|log"));
    return new MethodRewriter(next, name, descriptor, logs);
  }

  private final class MethodRewriter extends MethodVisitor {
    private final String name;
    private final String method;
    private final String descriptor;
    private final boolean logs;

    MethodRewriter(MethodVisitor next, String name, String descriptor, boolean logs) {
      super(Opcodes.ASM9, next);
      this.name = name;
      this.descriptor = descriptor;
      this.logs = logs;
      method = type + "." + name;
    }

    @Override
    public void visitCode() {
      super.visitCode();
      if (logs) {
        showArguments();
      } else if (method.equals("java/util/concurrent/ThreadPoolExecutor.execute")) {
        super.visitVarInsn(Opcodes.ALOAD, 1);
        hook("carry", "(Ljava/lang/Runnable;)Ljava/lang/Runnable;");
        super.visitVarInsn(Opcodes.ASTORE, 1);
      } else if (method.equals("java/util/concurrent/ForkJoinTask.doExec")) {
        hookThis("entering");
      }
    }

    @Override
    public void visitInsn(int opcode) {
      if (opcode >= Opcodes.IRETURN && opcode <= Opcodes.RETURN) {
        switch (method) {
          case "java/time/Clock.currentInstant", "java/util/TimeZone.getDefaultRef" -> {
            see();
            super.visitTypeInsn(
                Opcodes.CHECKCAST, Type.getReturnType(descriptor).getInternalName());
          }
          case "java/util/concurrent/ForkJoinTask.<init>" -> hookThis("created");
          case "java/util/concurrent/ForkJoinTask.doExec" -> hookThis("leaving");
          default -> {}
        }
      }
      super.visitInsn(opcode);
    }

    @Override
    public void visitMethodInsn(
        int opcode, String owner, String called, String signature, boolean isInterface) {
      // Clock itself reads the time only to set its base.
      boolean redirect = isMillis(owner, called) && !type.equals("java/time/Clock");
      super.visitMethodInsn(opcode, redirect ? HOOKS : owner, called, signature, isInterface);
    }

    @Override
    public void visitInvokeDynamicInsn(
        String called, String signature, Handle bootstrap, Object... arguments) {
      Object[] changed = arguments.clone();
      for (int i = 0; i < changed.length; i++) {
        // A serializable reference is found again by its target's name.
        if (changed[i] instanceof Handle target
            && isMillis(target.getOwner(), target.getName())
            && bootstrap.getName().equals("metafactory")) {
          changed[i] = new Handle(Opcodes.H_INVOKESTATIC, HOOKS, MILLIS, "()J", false);
        }
      }
      super.visitInvokeDynamicInsn(called, signature, bootstrap, changed);
    }

    /** Shows the watcher an array of the method's name, the logger, and the arguments. */
    private void showArguments() {
      Type[] arguments = Type.getArgumentTypes(descriptor);
      super.visitIntInsn(Opcodes.BIPUSH, arguments.length + 2);
      super.visitTypeInsn(Opcodes.ANEWARRAY, OBJECT);
      store(0, () -> super.visitLdcInsn(name));
      store(1, () -> super.visitVarInsn(Opcodes.ALOAD, 0));
      for (int i = 0, slot = 1; i < arguments.length; slot += arguments[i++].getSize()) {
        int local = slot;
        if (arguments[i].getSort() >= Type.ARRAY) {
          store(i + 2, () -> super.visitVarInsn(Opcodes.ALOAD, local));
        }
      }
      see();
      super.visitInsn(Opcodes.POP);
    }

    private void store(int index, Runnable load) {
      super.visitInsn(Opcodes.DUP);
      super.visitIntInsn(Opcodes.BIPUSH, index);
      load.run();
      super.visitInsn(Opcodes.AASTORE);
    }

    private void see() {
      hook("see", "(Ljava/lang/Object;)Ljava/lang/Object;");
    }

    private void hookThis(String hook) {
      super.visitVarInsn(Opcodes.ALOAD, 0);
      hook(hook, "(Ljava/lang/Object;)V");
    }

    private void hook(String hook, String signature) {
      super.visitMethodInsn(Opcodes.INVOKESTATIC, HOOKS, hook, signature, false);
    }
  }

  private static boolean isMillis(String owner, String name) {
    return owner.equals("java/lang/System") && name.equals(MILLIS);
  }
}
