// An echo server whose sessions are Asio handlers. Any number of threads may run its io_context.
#ifndef MOVENEXT_EXAMPLES_ECHO_SERVER_ECHO_HPP
#define MOVENEXT_EXAMPLES_ECHO_SERVER_ECHO_HPP

#include <array>
#include <atomic>
#include <memory>
#include <movenext/resumable.hpp>
#include <utility>
// After <utility>, which Asio forgets to include.
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/read.hpp>
#include <boost/asio/write.hpp>

namespace echo {

using boost::asio::ip::tcp;
using boost::system::error_code;

// What an operation refers to lives here, since the handler moves at every step.
struct Connection {
    Connection(tcp::socket accepted, std::atomic<int>& count) : socket(std::move(accepted)), open(count) { ++open; }
    void Close() {
        error_code ignored;
        socket.close(ignored);  // NOLINT(bugprone-unused-return-value, cert-err33-c): it is that error again
        --open;
    }

    tcp::socket socket;
    std::atomic<int>& open;
    std::array<char, 1024> data = {};
};

class Session : public movenext::Resumable<> {
public:
    explicit Session(std::shared_ptr<Connection> connection) : connection_(std::move(connection)) {}
    Session(Session&&) = default;
    // An io_context that is shut down destroys its handlers without calling them.
    ~Session() { Stop(*this); }

    void operator()(error_code error = {}, std::size_t size = 0) { Step(error, size); }

    void Step(error_code error, std::size_t size) {
        CO_BEGIN_STEP(error, size)
        CO_TRY {
            while (!error) {
                CO_HAND_OFF(Read(*connection_, std::move(*this)));
                if (error) break;
                CO_HAND_OFF(Write(*connection_, size, std::move(*this)));
            }
        } CO_FINALLY {
            connection_->Close();
        } CO_END_TRY
        CO_END
    }

private:
    static void Read(Connection& from, Session&& handler) {
        from.socket.async_read_some(boost::asio::buffer(from.data), std::move(handler));
    }
    static void Write(Connection& to, std::size_t size, Session&& handler) {
        boost::asio::async_write(to.socket, boost::asio::buffer(to.data, size), std::move(handler));
    }

    std::shared_ptr<Connection> connection_;
};

// Small enough to be copied into each operation.
struct Listener : movenext::Resumable<> {
    Listener(tcp::acceptor& listening, std::atomic<int>& count) : acceptor(&listening), open(&count) {}

    void operator()(error_code error, tcp::socket socket) { Step(error, &socket); }

    void Step(error_code error, tcp::socket* socket) {
        CO_BEGIN_STEP(error, socket)
        while (error != boost::asio::error::operation_aborted && acceptor->is_open()) {
            CO_HAND_OFF(acceptor->async_accept(*this));
            if (!error) Session(std::make_shared<Connection>(std::move(*socket), *open))();
        }
        CO_END
    }

    tcp::acceptor* acceptor;
    std::atomic<int>* open;
};

}  // namespace echo

#endif
