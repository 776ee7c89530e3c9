package jvmtifuzz;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

/** Reads the scenario's own class files. */
final class ClassFiles {
    private ClassFiles() {
    }

    static byte[] read(String resource) {
        try (InputStream in = ClassLoader.getSystemResourceAsStream(resource)) {
            ByteArrayOutputStream out = new ByteArrayOutputStream();
            byte[] block = new byte[4096];
            for (int length = in.read(block); length > 0; length = in.read(block)) {
                out.write(block, 0, length);
            }
            return out.toByteArray();
        } catch (IOException cause) {
            throw new UncheckedIOException(cause);
        }
    }
}
