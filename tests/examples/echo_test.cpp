// The echo server on four threads, over loopback. `./dev sanitize` runs this suite under TSan too.
#include "echo_server/echo.hpp"

#include <thread>
#include <vector>

#include "common/testing.hpp"

namespace {

// How many of its messages came back whole. The longest take several reads.
int Echoes(boost::asio::ip::tcp::socket& client, int count) {
    int whole = 0;
    for (int i = 0; i < count; ++i) {
        const std::string sent(static_cast<std::size_t>(1 + i * 37 % 3000), static_cast<char>('a' + i % 26));
        std::string got(sent.size(), '\0');
        boost::asio::write(client, boost::asio::buffer(sent));
        boost::asio::read(client, boost::asio::buffer(&got[0], got.size()));
        whole += got == sent ? 1 : 0;
    }
    return whole;
}

}  // namespace

TEST_CASE("handlers on four threads echo everything, and each session's finally block runs once") {
    std::atomic<int> open(0);
    std::atomic<int> whole(0);
    boost::asio::io_context clients;
    boost::asio::ip::tcp::socket stays(clients);
    {
        boost::asio::io_context io;
        boost::asio::ip::tcp::acceptor acceptor(io, {boost::asio::ip::address_v4::loopback(), 0});
        const auto address = acceptor.local_endpoint();
        echo::Listener(acceptor, open).Step({}, nullptr);
        std::vector<std::thread> servers(4);
        for (std::thread& thread : servers) thread = std::thread([&io] { io.run(); });

        std::vector<std::thread> users(8);
        for (std::thread& thread : users) {
            thread = std::thread([&] {
                boost::asio::ip::tcp::socket client(clients);
                client.connect(address);
                whole += Echoes(client, 60);
            });
        }
        for (std::thread& thread : users) thread.join();
        stays.connect(address);
        CHECK(Echoes(stays, 1) == 1);
        for (int i = 0; i < 2000 && open != 1; ++i) std::this_thread::sleep_for(std::chrono::milliseconds(5));
        CHECK(open == 1);
        io.stop();
        for (std::thread& thread : servers) thread.join();
    }
    CHECK(whole == 8 * 60);
    CHECK(open == 0);
}
