from django.contrib.auth import views as auth
from django.urls import path, reverse_lazy

from hotelplatform.accounts import views

change_password = auth.PasswordChangeView.as_view(
    template_name="accounts/password.html", success_url=reverse_lazy("hotel-list")
)

urlpatterns = [
    path("login/", auth.LoginView.as_view(template_name="accounts/login.html"), name="login"),
    path("logout/", auth.LogoutView.as_view(), name="logout"),
    path("password/", change_password, name="password"),
    path("organisation/", views.switch_organisation, name="switch-organisation"),
]
