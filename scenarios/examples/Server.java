import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/**
 * A server and its clients, with a thread for each end of a connection. They are virtual from
 * JDK 21. It fails on a wrong answer.
 */
public final class Server {
    private Server() {
    }

    private static long answer(long question) {
        long value = question;
        for (int i = 0; i < 20; i++) {
            value = Long.toString(value * 31 + i).hashCode();
        }
        return value;
    }

    private static Void serve(Socket client) throws IOException {
        try (Socket socket = client) {
            DataInputStream in = new DataInputStream(socket.getInputStream());
            DataOutputStream out = new DataOutputStream(socket.getOutputStream());
            for (long question; (question = in.readLong()) >= 0;) {
                out.writeLong(answer(question));
            }
        }
        return null;
    }

    private static Void ask(int port, int questions) throws IOException {
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
            DataInputStream in = new DataInputStream(socket.getInputStream());
            DataOutputStream out = new DataOutputStream(socket.getOutputStream());
            for (long question = 0; question < questions; question++) {
                out.writeLong(question);
                if (in.readLong() != answer(question)) {
                    throw new IOException("a wrong answer to " + question);
                }
            }
            out.writeLong(-1);
        }
        return null;
    }

    private static ExecutorService threads() {
        try {
            return (ExecutorService)Executors.class.getMethod("newVirtualThreadPerTaskExecutor")
                .invoke(null);
        } catch (ReflectiveOperationException tooOld) {
            return Executors.newCachedThreadPool();
        }
    }

    /** The arguments are the numbers of clients, and of questions that each asks. */
    public static void main(String[] arguments) throws Exception {
        int clients = Integer.parseInt(arguments[0]);
        ExecutorService threads = threads();
        try (ServerSocket server = new ServerSocket(0, clients, InetAddress.getLoopbackAddress())) {
            List<Future<Void>> all = new ArrayList<>();
            for (int i = 0; i < clients; i++) {
                all.add(threads.submit(
                    () -> ask(server.getLocalPort(), Integer.parseInt(arguments[1]))));
                Socket client = server.accept();
                all.add(threads.submit(() -> serve(client)));
            }
            for (Future<Void> each : all) {
                each.get();
            }
        } finally {
            threads.shutdownNow();
        }
    }
}
