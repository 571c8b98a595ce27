// A TCP server that answers each line. Each connection is a Behaviour with one routine, and a worker thread computes
// the answers.
#ifndef MOVENEXT_EXAMPLES_LINE_SERVER_SERVER_HPP
#define MOVENEXT_EXAMPLES_LINE_SERVER_SERVER_HPP

#include "asio_host.hpp"
// After the host, which includes what Asio forgets to.
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/read_until.hpp>
#include <boost/asio/thread_pool.hpp>
#include <boost/asio/write.hpp>
#include <functional>
#include <memory>
#include <string>

namespace line_server {

using boost::asio::ip::tcp;
using boost::system::error_code;

struct Settings {
    double timeout = 30;  // in seconds, for a line to arrive and for its answer to be taken
    std::size_t longest_line = 4096;
    std::function<std::string(const std::string& line)> answer;  // on the worker thread; it may throw
};

class Connection : public movenext::Behaviour {
public:
    Connection(tcp::socket socket, const Settings& settings, boost::asio::thread_pool& worker)
        : link_(std::make_shared<Link>(std::move(socket))), settings_(settings), worker_(worker) {}

    movenext::Routine Serve() {
        movenext::AsyncResult<error_code> io;
        movenext::AsyncResult<std::string> answer;
        std::string reply;
        bool late = false;
        bool last = false;
        CO_BEGIN(movenext::Yield, this, io, answer, reply, late, last)
        CO_TRY {
            while (!last) {
                CO_YIELD(movenext::WithTimeout(io = ReadLine(), settings_.timeout).Into(late));
                last = late || io.Result();
                if (late) {
                    reply = "error: timed out";
                } else if (io.Result() == boost::asio::error::not_found) {
                    reply = "error: line too long";
                } else if (link_->input.empty()) {
                    break;
                } else {
                    CO_TRY {
                        CO_YIELD(answer = Compute(TakeLine()));
                        reply = answer.Result();
                    } CO_CATCH(const std::exception & error) {
                        reply = std::string("error: ") + error.what();
                    } CO_END_TRY
                }
                CO_YIELD(movenext::WithTimeout(io = Write(reply + '\n'), settings_.timeout).Into(late));
                last = last || late || io.Result();
            }
        } CO_FINALLY {
            error_code already_closed;
            link_->socket.close(already_closed);  // NOLINT(*-unused-return-value, cert-err33-c): it is that code
            Destroy();
        } CO_END_TRY
        CO_END
    }

private:
    // Asio's handlers share this, since a read that has timed out ends after the connection has gone.
    struct Link {
        explicit Link(tcp::socket its_socket) : socket(std::move(its_socket)) {}
        tcp::socket socket;
        std::string input;
        std::string output;
    };

    struct Completion {
        void operator()(error_code error, std::size_t /*bytes*/) const { done.Complete(error); }
        std::shared_ptr<Link> link;
        movenext::AsyncResult<error_code> done;
    };

    movenext::AsyncResult<error_code> ReadLine() {
        const Completion completion = {link_, {}};
        boost::asio::async_read_until(link_->socket, boost::asio::dynamic_buffer(link_->input, settings_.longest_line),
                                      '\n', completion);
        return completion.done;
    }

    movenext::AsyncResult<error_code> Write(std::string text) {
        const Completion completion = {link_, {}};
        link_->output = std::move(text);
        boost::asio::async_write(link_->socket, boost::asio::buffer(link_->output), completion);
        return completion.done;
    }

    // A line ends in LF or CR LF, or where the client stops sending.
    std::string TakeLine() {
        std::string line = link_->input.substr(0, link_->input.find('\n'));
        link_->input.erase(0, line.size() + 1);
        if (!line.empty() && line.back() == '\r') line.pop_back();
        return line;
    }

    movenext::AsyncResult<std::string> Compute(const std::string& line) {
        const movenext::AsyncResult<std::string> result;
        const Settings* const settings = &settings_;
        boost::asio::post(worker_, [result, settings, line] {
            try {
                result.Complete(settings->answer(line));
            } catch (...) {
                result.Fail(std::current_exception());
            }
        });
        return result;
    }

    std::shared_ptr<Link> link_;
    const Settings& settings_;
    boost::asio::thread_pool& worker_;
};

class Server {
public:
    Server(boost::asio::io_context& io, const tcp::endpoint& address, Settings settings)
        : settings_(std::move(settings)), acceptor_(io, address), host_(io) {
        Accept();
    }

    tcp::endpoint Address() const { return acceptor_.local_endpoint(); }
    movenext::Scheduler& GetScheduler() { return host_.scheduler; }

private:
    void Accept() {
        acceptor_.async_accept([this](error_code error, tcp::socket socket) {
            if (error) return void(host_.scheduler.StartCoroutine(AcceptLater()));
            auto& connection = host_.scheduler.Create<Connection>(std::move(socket), settings_, worker_);
            connection.StartCoroutine(connection.Serve());
            Accept();
        });
    }

    // The usual cause is that the process has no descriptor left, and trying again at once would spin.
    movenext::Routine AcceptLater() {
        CO_BEGIN(movenext::Yield, this)
        CO_YIELD(movenext::WaitForSeconds(0.1));
        Accept();
        CO_END
    }

    const Settings settings_;
    boost::asio::thread_pool worker_{1};
    tcp::acceptor acceptor_;
    AsioHost host_;
};

}  // namespace line_server

#endif
